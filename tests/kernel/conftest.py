from tests.kernel.workshop import shop as shop
