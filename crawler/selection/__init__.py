"""Which URL is fetched next, and which never. Nothing here touches the network."""
