"""A book as a website, and its new pages as pictures, a PDF or a CBZ."""
