"""The words that projects keep by key: notices, and the titles and classes of layers. One module for each topic."""
