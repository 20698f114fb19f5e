/* flags: -fopenmp -fexceptions -O2 */
int main(void) {
  int sum = 0, seen[8], x = 0;
#pragma omp parallel for reduction(inscan, + : sum)
  for (int i = 0; i < 8; i++) {
    sum += (i & 1 || i & 2) && i < 7;
#pragma omp scan inclusive(sum)
    seen[i] = sum;
  }
#pragma omp parallel sections
  {
    x = sum ? 1 : 0;
#pragma omp section
    seen[0] = 0;
  }
#pragma omp parallel for collapse(2)
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++)
#pragma omp atomic
      x++;
#pragma omp target data map(tofrom : x)
  { x -= seen[7]; }
  return x;
}
