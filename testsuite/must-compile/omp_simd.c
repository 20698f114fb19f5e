/* flags: -fopenmp-simd -O2 */
int values[8];
int main(void) {
#pragma omp simd
  for (int i = 0; i < 8; i++)
    values[i] = i > 3 ? i : 0;
  return values[7] != 7;
}
