"""Reading products, plans and priced services from markup, shop data and the visible page."""
