struct halves {
  int first;
