"""Invented text, laid out like the official files."""

import hashlib
import io
import tarfile
import zipfile


def question_file(number=0):
    return (
        f"http://news.example/{number}\n\n@entity7 met @entity12 on day {number} . @entity7 left ."
        "\n\n@placeholder hosted @entity7\n\n@entity12\n\n"
        "@entity12:Zoë: The Sequel\n@entity7:Tav Osten\n@entity40:Quilby"
    ).encode()


def news_files(corpus="cnn", training=12, validation=4, test=3):
    """Members by name, in the order of their random-looking ids reversed: splits are mixed."""
    folders = ["training"] * training + ["validation"] * validation + ["test"] * test
    named = {
        hashlib.sha1(question_file(n)).hexdigest(): (folder, question_file(n))
        for n, folder in enumerate(folders)
    }
    return {
        f"{corpus}/questions/{folder}/{id}.question": content
        for id, (folder, content) in sorted(named.items(), reverse=True)
    }


def ids(files, folder):
    return [name[-49:-9] for name in files if f"/{folder}/" in name]


def story_row(id):
    fields = [id, "Author: 1;Work Time(s): 9", '"Hop," said Nev.\\newline\\tabNev had a red hat.']
    for prefix in ("one", "multiple", "one", "multiple"):
        fields += [f"{prefix}: What had Nev?", "a hat", "a cat", '"a" mat', "a cat"]
    return "\t".join(fields) + "\r\n"


def mctest_files():
    """The members of MCTest.zip, and those of MCTestAnswers.zip."""
    stories, answers = {"MCTest/README.txt": b"Invented."}, {}
    for part, count in (("mc160", 1), ("mc500", 11)):
        for split in ("train", "dev", "test"):
            stem = f"{part}.{split}"
            rows = "".join(story_row(f"{stem}.{n}") for n in range(count))
            stories[f"MCTest/{stem}.tsv"] = rows.encode()
            where, folder = (answers, "MCTestAnswers") if split == "test" else (stories, "MCTest")
            where[f"{folder}/{stem}.ans"] = b"A\tB\tC\tD\r\n" * count
    return stories, answers


def write_mctest(folder):
    stories, answers = mctest_files()
    write_zip(folder / "MCTest.zip", stories)
    write_zip(folder / "MCTestAnswers.zip", answers)
    (folder / "stopwords.txt").write_bytes(b"\xef\xbb\xbfa\r\nThe\r\n")
    return folder


def cbt_file(count=2):
    context = "".join(f"{n} Nev fed Tav {n} plums .\n" for n in range(1, 21))
    return ((context + "21 Then XXXXX slept .\tTav\t\tNev|Tav||tav|plums\n\n") * count).encode()


def cbt_files():
    files = {"CBTest/data/cbt_train.txt": b"The books themselves."}
    for kind, count in (("NE", 2), ("CN", 3), ("V", 1)):
        for split in ("train", "valid_2000ex", "test_2500ex"):
            files[f"CBTest/data/cbtest_{kind}_{split}.txt"] = cbt_file(count)
    return files


def write_tar(path, files, mode="w:gz"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, mode, format=tarfile.GNU_FORMAT) as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return path


def write_zip(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def write_folder(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)
    return path
