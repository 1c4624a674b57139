"""The API, a module for each part of the page.

A new route goes on a module's `router`; list a new module in `server/app.py`. It calls code that
knows nothing of HTTP, whose errors get their statuses in `server/errors.py`. A new view is plain
JavaScript in `server/static/views/`, listed in `main.js` and `index.html`.
"""
