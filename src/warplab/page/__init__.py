"""What the book's pages ask of Python: `api` answers their requests in the browser, and `markup` writes their HTML."""
