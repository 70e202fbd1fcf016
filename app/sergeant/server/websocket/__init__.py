"""`/v1/socket`: feeds and moves on one WebSocket, as a transport over the services that HTTP uses."""
