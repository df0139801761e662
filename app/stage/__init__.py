"""The pure-Bokeh stage that plays a film in the app, a notebook or an exported file."""
