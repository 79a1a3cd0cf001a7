

def fluffiness(surface, sights):
    return 0.7
