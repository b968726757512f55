def read(argument):
    return f"keen {argument}"
