"""A copy of the database, the stored files and the secret key that agree with each other."""
