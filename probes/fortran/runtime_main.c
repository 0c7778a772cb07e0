void buildprobe_work(double* x);

int main(void) {
  double x = 3;
  buildprobe_work(&x);
  return x != 27;
}
