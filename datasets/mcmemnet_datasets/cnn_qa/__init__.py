"""The `cnn_qa` dataset."""

from mcmemnet_datasets.cloze import NewsBuilder, news_source, subset


class CnnQa(NewsBuilder):
    """Cloze questions about CNN articles, with entities as markers (Hermann et al. 2015)."""

    BUILDER_CONFIGS = [
        subset("11k", train=11_000),
        subset("22k", train=22_000),
        subset("55k", train=55_000),
        subset("full"),
    ]
    SOURCES = [
        news_source(
            "cnn.tgz",
            "0BwmD_VLjROrfTTljRDVZMFJnVWM",
            "9405beb90c9267e7769c86fa42720b7e479bcf38c64217c0d3f456ce8cd122ce",
        )
    ]
