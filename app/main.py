"""What `panel serve app` runs for each visitor."""

import panel as pn

from optiscope.app.page.page import Page

Page(pn.state.curdoc, pn.state.session_args)
