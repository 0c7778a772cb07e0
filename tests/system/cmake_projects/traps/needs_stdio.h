extern FILE* stream;
