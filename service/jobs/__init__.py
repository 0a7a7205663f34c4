"""Work in the background: recrawls and webhooks, as DBOS workflows."""
