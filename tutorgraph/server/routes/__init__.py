"""The routes, by what they are about. `server.app.ROUTERS` lists them."""
