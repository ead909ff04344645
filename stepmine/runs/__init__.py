"""What is done with a run: showing, comparing, saving and exporting it, and running it apart."""
