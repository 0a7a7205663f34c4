"""Requests: their pace, their credentials, and the browser that makes some of them."""
