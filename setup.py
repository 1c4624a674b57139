"""Packaging. `datasets/` has no `__init__.py`, or it would hide Hugging Face's `datasets`."""

from setuptools import find_packages, setup

setup(
    name="mcmemnet",
    version="0.2.0",
    description="Memory networks that answer questions about a passage from few labelled examples",
    # TensorFlow 2.22 has no wheels for later Pythons.
    python_requires=">=3.11,<3.15",
    packages=[*find_packages(include=["mcmemnet*", "launch*"]), *find_packages("datasets")],
    package_dir={"mcmemnet_datasets": "datasets/mcmemnet_datasets"},
    package_data={
        "": ["py.typed", "*.html", "*.txt"],
        "launch": ["flags/*.flags"],
        "mcmemnet.server": ["static/*", "static/views/*"],
    },
    entry_points={"console_scripts": ["mcmemnet = launch.__main__:main"]},
    install_requires=[
        "absl-py>=2.1",
        "beautifulsoup4>=4.12",
        "cityhash>=0.4.10",  # A run holds its WordPiece vocabulary only as FarmHash fingerprints.
        "filelock>=3.16",
        "h5py>=3.11",
        "huggingface_hub>=1.0",
        "importlib_resources>=6",  # TFDS imports it without declaring it.
        "jinja2>=3.1",
        "joblib>=1.5",
        "keras>=3.15.1,<3.17",
        "matplotlib>=3.9",
        "ml_dtypes>=0.5",
        "numpy>=2.0",
        "onnx>=1.24",
        "onnxruntime>=1.32",
        "openpyxl>=3.1",
        "pandas>=2.2.2",
        "puremagic>=1.30",
        "rapidfuzz>=3.9",
        "regex>=2024.11",
        "requests>=2.32.2",
        "safetensors>=0.5",
        "scipy>=1.14",
        "tantivy>=0.25",
        "tensorboard>=2.20",
        "tensorflow>=2.22,<2.23",
        "tensorflow-datasets>=4.9.10,<4.10",
        "threadpoolctl>=3.5",
        "tokenizers>=1.0",
        "tqdm>=4.66",
        "XlsxWriter>=3.2",
    ],
    extras_require={
        "dask": ["distributed>=2025.1"],
        "documents": [
            "docutils>=0.21",
            "lxml>=5.2",
            "markdown-it-py>=3.0",
            "pikepdf>=9",
            "pillow>=11",
            "pypdfium2>=5.0",
            "python-oxmsg>=0.0.2",
            "selectolax>=0.3.29",
            "tinycss2>=1.3",
        ],
        "numba": ["numba>=0.61.2"],  # Trains the paper's own network several times as fast.
        "ocr": ["mcmemnet[documents]", "rapidocr>=3.10"],
        "serve": ["fastapi>=0.115", "h11>=0.16", "uvicorn>=0.30"],
        "vectors": ["gensim>=4.4"],  # For binary word2vec files.
        "test": [
            "httpx",
            "hypothesis",
            "import-linter",
            "mypy",
            "playwright",
            "psutil",
            "pytest",
            "pytest-xdist",
            "python-docx>=1.1",
            "python-pptx>=1.0",
            "reportlab",
            "ruff",
        ],
    },
)
