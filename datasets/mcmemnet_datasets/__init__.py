"""TFDS builders of reading-comprehension corpora. Importing this package registers them."""

from mcmemnet_datasets.cbt import Cbt
from mcmemnet_datasets.cnn_qa import CnnQa
from mcmemnet_datasets.dailymail_qa import DailymailQa
from mcmemnet_datasets.demo_news import DemoNews
from mcmemnet_datasets.mctest import Mctest

__all__ = ["Cbt", "CnnQa", "DailymailQa", "DemoNews", "Mctest"]
