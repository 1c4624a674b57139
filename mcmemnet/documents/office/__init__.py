"""Word, Excel and PowerPoint files, which share their packaging, drawings and equations."""
