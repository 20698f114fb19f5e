int viewer(int x) { return x ? 1 : 2; }
