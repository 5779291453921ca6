"""Does early improvement in single symptoms predict response and remission better than the total score?"""
