"""`brain new`: a working agent, made from the templates beside this file."""
