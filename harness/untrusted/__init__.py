"""Opens what people and models bring, in bounded memory and time whatever a file says of itself."""
