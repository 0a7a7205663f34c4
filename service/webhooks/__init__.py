"""Webhooks: subscribing, queueing and sending."""
