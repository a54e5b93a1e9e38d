"""The web app of ``arena serve``, on Starlette. One module for each screen exports `create_routes`."""
