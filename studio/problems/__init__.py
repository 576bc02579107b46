"""Problems that a creator reports, and errors that a creator or a visitor meets, each with its play."""
