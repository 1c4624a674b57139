"""The `dailymail_qa` dataset."""

from mcmemnet_datasets.cloze import NewsBuilder, news_source, subset


class DailymailQa(NewsBuilder):
    """Cloze questions about Daily Mail articles, with entities as markers (Hermann et al. 2015)."""

    BUILDER_CONFIGS = [subset("55k", train=55_000, validation=2_500, test=2_000), subset("full")]
    SOURCES = [
        news_source(
            "dailymail.tgz",
            "0BwmD_VLjROrfN0xhTDVteGQ3eG8",
            "77bfe0d91dbc9774991bbce59895743adfc984eafffc328a7b1d34a89e2b5646",
        )
    ]
