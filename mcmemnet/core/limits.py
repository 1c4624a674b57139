"""The largest inputs that are accepted. Past them comes a refusal, not a slow failure."""

PASSAGE_BYTES = 200_000
BOOK_BYTES = 3_900_000
"""A passage for a reader that reads only its best sentences. It fits in one line of a file."""
QUESTION_BYTES = 4_000
CANDIDATES = 1_000
CANDIDATE_BYTES = 500
LINE_BYTES = 4_000_000
JSON_CHARACTERS = 500_000_000
"""One JSON document, which is held in memory. SQuAD's largest has 42 million."""
WORKBOOK_CELLS = 5_000_000
MEMBER_BYTES = 1_000_000_000
"""One file in an archive. The largest official one, of the Children's Book Test, is 850 MB."""
DOCUMENT_CHARACTERS = 20_000_000
"""The text of one document."""
DOCUMENT_BYTES = 200_000_000
"""One PDF, Word file or page of markup, unpacked. It is held in memory."""
DOCUMENT_SECONDS = 300
"""The time that a library gets to read one such file."""
ARCHIVE_BYTES = 4_000_000_000
"""All that one archive of documents unpacks to."""
ARCHIVE_MEMBERS = 1_000_000
