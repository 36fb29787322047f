"""What runs inside the browser page: the judge, on Pyodide, and the scripts that draw it."""
