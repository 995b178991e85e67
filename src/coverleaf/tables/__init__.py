"""Users' files, in and out: CSV, workbooks and others, as people save them."""
