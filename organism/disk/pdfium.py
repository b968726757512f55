"""PDFium is not safe in threads, even for different files, so Memory and Senses take turns."""

import threading

PDFIUM = threading.Lock()
