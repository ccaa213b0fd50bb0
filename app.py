"""Run `python app.py`, or give `app:app` to `flask run` or any WSGI server."""

if __name__ == "__main__":
    from ngram.cli import main

    main()
else:
    from ngram.web.factory import create_app

    app = create_app()
