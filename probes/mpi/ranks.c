#include <mpi.h>
#include <stdio.h>

int main(int count, char** words) {
  int rank, size, sum = 0;
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  rank++;
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Finalize();
  if (size == 1 || sum != 3) {
    fputs(size == 1 ? "this rank is alone in its world\n" : "the ranks' sum is wrong\n", stderr);
    return 1;
  }
#ifdef OPEN_MPI
  return rank == 1 && puts("openmpi") < 0;
#else
  return rank == 1 && puts("mpich") < 0;
#endif
}
