"""What both wings know of English text: words, abbreviations, sentences and typography."""
