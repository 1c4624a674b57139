"""The API, a module for each part of the page.

A route calls code that knows nothing of HTTP. A new view is plain JavaScript in
`server/static/views/`, listed in `main.js` and `index.html`.
"""
