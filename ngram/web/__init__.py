"""The page and the JSON API. `factory.create_app` puts them together."""
