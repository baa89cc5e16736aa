/*
 * What Open MPI's C library does at the edges, for the calls that its Java binding only passes through. It runs on two ranks,
 * in an empty folder. Rank 0 prints a line for each case, and EdgeTable.java must print the same.
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* The types to which the binding maps Java's. */
#define BYTE MPI_UINT8_T
#define SHORT MPI_INT16_T
#define INT MPI_INT32_T
#define DOUBLE MPI_DOUBLE
#define WORLD MPI_COMM_WORLD
#define SELF MPI_COMM_SELF
#define INTS(...) ((int[]){__VA_ARGS__})

/* Prints a call's error class, or else the values. */
#define ROW(label, call, ...) \
  do { \
    int code = (call), class; \
    MPI_Error_class(code, &class); \
    if (rank > 0) break; \
    printf("%s: ", label); \
    if (code == MPI_SUCCESS) printf(__VA_ARGS__); else printf("error %d", class); \
    printf("\n"); \
    fflush(stdout); \
  } while (0)
#define TRY(label, call) ROW(label, call, "ok")

static int rank, n, flag, in[16], out[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
static char text[2048];
static MPI_Status status;
static MPI_Request request;
static MPI_Datatype type;
static MPI_Comm comm;
static MPI_File file;
static MPI_Offset offset;

static int count(MPI_Datatype of) {
  int items;
  MPI_Get_count(&status, of, &items);
  return items;
}

static int elements(MPI_Datatype of) {
  int items;
  MPI_Get_elements(&status, of, &items);
  return items;
}

#define STATUS(label, call) ROW(label, call, "%d %d %d", status.MPI_SOURCE, status.MPI_TAG, count(INT))

static MPI_Datatype committed(void) {
  MPI_Type_commit(&type);
  return type;
}

static void messages(void) {
  MPI_Message message;
  TRY("send to rank 2", MPI_Send(out, 1, INT, 2, 0, WORLD));
  TRY("send to any source", MPI_Send(out, 1, INT, MPI_ANY_SOURCE, 0, WORLD));
  TRY("send with any tag", MPI_Send(out, 1, INT, 0, MPI_ANY_TAG, WORLD));
  TRY("send of -1", MPI_Send(out, -1, INT, 0, 0, WORLD));
  TRY("send of the null type", MPI_Send(out, 1, MPI_DATATYPE_NULL, 0, 0, WORLD));
  TRY("send from null", MPI_Send(NULL, 1, INT, 0, 0, WORLD));
  TRY("send on the null communicator", MPI_Send(out, 1, INT, 0, 0, MPI_COMM_NULL));
  TRY("buffered send to nobody", MPI_Bsend(out, 1, INT, MPI_PROC_NULL, 0, WORLD));
  TRY("receive with tag -5", MPI_Recv(in, 1, INT, 0, -5, WORLD, &status));
  STATUS("receive from nobody", MPI_Recv(in, 1, INT, MPI_PROC_NULL, 3, WORLD, &status));
  STATUS("probe of nobody", MPI_Probe(MPI_PROC_NULL, 3, WORLD, &status));
  STATUS("matched probe of nobody", MPI_Mprobe(MPI_PROC_NULL, 3, WORLD, &message, &status));
  STATUS("matched receive from nobody", MPI_Mrecv(in, 1, INT, &message, &status));
  TRY("truncation", MPI_Sendrecv(out, 2, INT, 1 - rank, 0, in, 1, INT, 1 - rank, 0, WORLD, &status));
  STATUS("bytes as ints", MPI_Sendrecv(out, 6, BYTE, 0, 4, in, 8, BYTE, 0, 4, SELF, &status));
  n = 0;
  TRY("pack of too much", MPI_Pack(out, 3, INT, text, 8, &n, WORLD));
  n = 4;
  TRY("unpack of too much", MPI_Unpack(text, 8, &n, in, 2, INT, WORLD));
  ROW("packed size of pairs", MPI_Pack_size(3, MPI_DOUBLE_INT, WORLD, &n), "%d", n);
}

static void requests(void) {
  MPI_Request two[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  STATUS("wait for null", MPI_Wait(two, &status));
  TRY("cancel null", MPI_Cancel(two));
  ROW("wait for any null", MPI_Waitany(2, two, &n, &status), "%d", n);
  ROW("test any of none", MPI_Testany(0, two, &n, &flag, &status), "%d %d", flag, n);
  ROW("wait for some null", MPI_Waitsome(2, two, &n, in, MPI_STATUSES_IGNORE), "%d", n);
  ROW("test some of none", MPI_Testsome(0, two, &n, in, MPI_STATUSES_IGNORE), "%d", n);
  MPI_Recv_init(in, 1, INT, 0, 0, SELF, &request);
  STATUS("wait for inactive", MPI_Wait(&request, &status));
  MPI_Start(&request);
  MPI_Cancel(&request);
  MPI_Wait(&request, &status);
  ROW("cancelled receive", MPI_Test_cancelled(&status, &flag), "%d", flag);
  MPI_Request_free(&request);
  TRY("start freed", MPI_Start(&request));
  MPI_Irecv(in, 1, INT, MPI_PROC_NULL, 0, SELF, &request);
  STATUS("wait for nobody", MPI_Wait(&request, &status));
  MPI_Comm_dup(WORLD, &comm);
  MPI_Irecv(in, 1, INT, 1 - rank, 0, comm, two);
  MPI_Irecv(in + 1, 1, INT, 1 - rank, 1, comm, two + 1);
  MPI_Send(out, 2, INT, 1 - rank, 0, comm);
  MPI_Send(out, 1, INT, 1 - rank, 1, comm);
  TRY("wait for all with a truncation", MPI_Waitall(2, two, MPI_STATUSES_IGNORE));
}

static void bounds(const char *label, int made) {
  MPI_Aint lower = 0, extent = 0, true_lower = 0, true_extent = 0;
  if (made == MPI_SUCCESS) {
    MPI_Type_size(type, &n);
    MPI_Type_get_extent(type, &lower, &extent);
    MPI_Type_get_true_extent(type, &true_lower, &true_extent);
  }
  ROW(label, made, "%d %ld %ld %ld", n, lower, extent, n == 0 ? 0 : true_extent);
}

static void datatypes(void) {
  MPI_Datatype old, none, predefined = INT;
  bounds("contiguous of 0", MPI_Type_contiguous(0, BYTE, &type));
  none = committed();
  bounds("contiguous of -1", MPI_Type_contiguous(-1, BYTE, &type));
  bounds("contiguous of null", MPI_Type_contiguous(1, MPI_DATATYPE_NULL, &type));
  bounds("vector of -1", MPI_Type_vector(-1, 1, 1, BYTE, &type));
  bounds("vector of blocks of -1", MPI_Type_vector(1, -1, 1, BYTE, &type));
  bounds("vector of empty blocks", MPI_Type_vector(3, 0, 5, BYTE, &type));
  bounds("vector backwards", MPI_Type_vector(3, 2, -4, BYTE, &type));
  bounds("vector in place", MPI_Type_vector(3, 2, 0, BYTE, &type));
  bounds("indexed with an empty block", MPI_Type_indexed(3, INTS(0, 2, 1), INTS(-9, 4, -2), BYTE, &type));
  bounds("indexed with a block of -1", MPI_Type_indexed(1, INTS(-1), INTS(0), BYTE, &type));
  bounds("struct of nothing", MPI_Type_create_struct(0, in, (MPI_Aint[]){0}, &none, &type));
  bounds("struct with padding", MPI_Type_create_struct(2, INTS(1, 1), (MPI_Aint[]){0, 8}, (MPI_Datatype[]){DOUBLE, BYTE}, &type));
  bounds("struct with an empty type", MPI_Type_create_struct(2, INTS(1, 1), (MPI_Aint[]){0, 40}, (MPI_Datatype[]){INT, none}, &type));
  MPI_Type_create_hvector(2, 1, 5, INT, &old);
  bounds("odd stride", MPI_Type_create_struct(1, INTS(2), (MPI_Aint[]){0}, &old, &type));
  bounds("resized", MPI_Type_create_resized(BYTE, -3, 7, &type));
  old = type;
  bounds("contiguous of resized", MPI_Type_contiguous(3, old, &type));
  bounds("struct of resized", MPI_Type_create_struct(2, INTS(1, 1), (MPI_Aint[]){0, 16}, (MPI_Datatype[]){old, DOUBLE}, &type));
  MPI_Type_create_resized(BYTE, 0, -2, &old);
  bounds("contiguous of a negative extent", MPI_Type_contiguous(3, old, &type));
  TRY("free a predefined type", MPI_Type_free(&predefined));
  MPI_Type_contiguous(2, INT, &type);
  TRY("send uncommitted", MPI_Send(out, 1, type, MPI_PROC_NULL, 0, WORLD));
  ROW("half an item", MPI_Sendrecv(out, 3, INT, 0, 0, in, 2, committed(), 0, 0, SELF, &status), "%d %d", count(type), elements(type));
  ROW("empty items", MPI_Sendrecv(out, 5, none, 0, 0, in, 5, none, 0, 0, SELF, &status), "%d %d", count(none), elements(none));
  ROW("elements of pairs", MPI_Sendrecv(out, 2, MPI_2INT, 0, 0, in, 2, MPI_2INT, 0, 0, SELF, &status), "%d", elements(MPI_2INT));
  ROW("elements of complex numbers", MPI_SUCCESS, "%d", elements(MPI_C_FLOAT_COMPLEX));
  MPI_Type_vector(2, 2, 1, INT, &type);
  ROW("receive with an overlap", MPI_Sendrecv(out, 4, INT, 0, 0, in, 1, committed(), 0, 0, SELF, &status), "%d %d %d", in[0], in[1], in[2]);
  MPI_Datatype named[] = {BYTE, MPI_UINT16_T, SHORT, INT, MPI_INT64_T, MPI_FLOAT, MPI_PACKED, MPI_2INT, MPI_LONG_INT, MPI_C_FLOAT_COMPLEX,
                          MPI_C_DOUBLE_COMPLEX};
  for (int i = 0; i < 11; i++) ROW("name", MPI_Type_get_name(named[i], text, &n), "'%s'", text);
  MPI_Type_dup(INT, &type);
  ROW("name of a duplicate", MPI_Type_get_name(type, text, &n), "'%s'", text);
}

static void collectives(void) {
  uint8_t mine = rank == 0 ? 255 : 1, all;
  TRY("bcast from rank 2", MPI_Bcast(in, 1, INT, 2, WORLD));
  TRY("bcast of -1", MPI_Bcast(in, -1, INT, 0, WORLD));
  TRY("bcast of nothing from null", MPI_Bcast(NULL, 0, INT, 0, WORLD));
  TRY("bitwise on doubles", MPI_Allreduce(out, in, 1, DOUBLE, MPI_BAND, WORLD));
  TRY("maxloc on ints", MPI_Allreduce(out, in, 2, INT, MPI_MAXLOC, WORLD));
  TRY("sum on pairs", MPI_Allreduce(out, in, 1, MPI_2INT, MPI_SUM, WORLD));
  ROW("greatest byte", MPI_Allreduce(&mine, &all, 1, BYTE, MPI_MAX, WORLD), "%d", (int8_t)all);
  ROW("least byte", MPI_Allreduce(&mine, &all, 1, BYTE, MPI_MIN, WORLD), "%d", (int8_t)all);
  ROW("logical on ints", MPI_Allreduce(out + 5, in, 1, INT, MPI_LAND, WORLD), "%d", in[0]);
  ROW("replace commutes", MPI_Op_commutative(MPI_REPLACE, &flag), "%d", flag);
  in[0] = 77;
  ROW("exclusive scan on rank 0", MPI_Exscan(out, in, 1, INT, MPI_SUM, WORLD), "%d", in[0]);
  ROW("gather backwards", MPI_Gatherv(out + rank, 1, INT, in + 2, INTS(1, 1), INTS(0, -2), INT, 0, WORLD), "%d %d", in[0], in[2]);
}

static void groups(void) {
  MPI_Group all, group, empty = MPI_GROUP_EMPTY;
  MPI_Comm_group(WORLD, &all);
  TRY("include rank 2", MPI_Group_incl(all, 1, INTS(2), &group));
  TRY("exclude rank 2", MPI_Group_excl(all, 1, INTS(2), &group));
  TRY("range with no stride", MPI_Group_range_incl(all, 1, (int[][3]){{0, 1, 0}}, &group));
  TRY("range the wrong way", MPI_Group_range_incl(all, 1, (int[][3]){{1, 0, 1}}, &group));
  TRY("range past the end", MPI_Group_range_incl(all, 1, (int[][3]){{0, 5, 1}}, &group));
  TRY("ranges that overlap", MPI_Group_range_incl(all, 2, (int[][3]){{0, 1, 1}, {1, 1, 1}}, &group));
  MPI_Group_incl(all, 1, INTS(1), &group);
  ROW("translate outsiders", MPI_Group_translate_ranks(all, 2, INTS(0, MPI_PROC_NULL), group, in), "%d %d", in[0], in[1]);
  ROW("rank in empty", MPI_Group_rank(empty, &n), "%d", n);
  TRY("size of the null group", MPI_Group_size(MPI_GROUP_NULL, &n));
  ROW("create of empty", MPI_Comm_create(WORLD, empty, &comm), "%d", comm == MPI_COMM_NULL);
  TRY("create of a group with tag -1", MPI_Comm_create_group(WORLD, all, -1, &comm));
  TRY("split by colour -5", MPI_Comm_split(WORLD, -5, 0, &comm));
  comm = WORLD;
  TRY("free the world", MPI_Comm_free(&comm));
  comm = MPI_COMM_NULL;
  TRY("free the null communicator", MPI_Comm_free(&comm));
  ROW("name of self", MPI_Comm_get_name(SELF, text, &n), "'%s'", text);
}

static void topologies(void) {
  int dims[2] = {0, 0};
  TRY("grid too large", MPI_Cart_create(WORLD, 1, INTS(3), INTS(0), 0, &comm));
  ROW("grid of no dimensions", MPI_Cart_create(WORLD, 0, in, in, 0, &comm), "%d", comm == MPI_COMM_NULL);
  MPI_Cart_create(WORLD, 2, INTS(2, 1), INTS(1, 0), 0, &comm);
  ROW("rank round the edge", MPI_Cart_rank(comm, INTS(-3, 0), &n), "%d", n);
  TRY("rank past the edge", MPI_Cart_rank(comm, INTS(0, 1), &n));
  TRY("shift in dimension -1", MPI_Cart_shift(comm, -1, 1, in, in + 1));
  ROW("shift by 0", MPI_Cart_shift(comm, 1, 0, in, in + 1), "%d %d", in[0], in[1]);
  MPI_Cart_sub(comm, INTS(0, 0), &comm);
  ROW("no dimension kept", MPI_Comm_size(comm, &n), "%d", n);
  ROW("dimensions for 12", MPI_Dims_create(12, 2, dims), "%d %d", dims[0], dims[1]);
  TRY("dimensions that do not divide", MPI_Dims_create(7, 2, INTS(2, 0)));
  TRY("dimensions for 0", MPI_Dims_create(0, 2, INTS(0, 0)));
  TRY("graph too large", MPI_Graph_create(WORLD, 3, INTS(0, 0, 0), in, 0, &comm));
  ROW("graph of no nodes", MPI_Graph_create(WORLD, 0, in, in, 0, &comm), "%d", comm == MPI_COMM_NULL);
}

static void attributes(void) {
  int key, other, *value;
  MPI_Info info, null = MPI_INFO_NULL;
  MPI_Comm_dup(WORLD, &comm);
  TRY("get the invalid key", MPI_Comm_get_attr(comm, MPI_KEYVAL_INVALID, &value, &flag));
  TRY("get an unknown key", MPI_Comm_get_attr(comm, 999, &value, &flag));
  TRY("set an unknown key", MPI_Comm_set_attr(comm, 999, out));
  TRY("set the tag bound", MPI_Comm_set_attr(WORLD, MPI_TAG_UB, out));
  TRY("delete the tag bound", MPI_Comm_delete_attr(WORLD, MPI_TAG_UB));
  MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
  TRY("delete what is not set", MPI_Comm_delete_attr(comm, key));
  TRY("set a communicator's key on a type", MPI_Type_set_attr(INT, key, out));
  MPI_Comm_set_attr(comm, key, out + 6);
  other = key;
  MPI_Comm_free_keyval(&other);
  ROW("get a freed key in use", MPI_Comm_get_attr(comm, key, &value, &flag), "%d", *value);
  TRY("delete a freed key in use", MPI_Comm_delete_attr(comm, key));
  TRY("get a freed key", MPI_Comm_get_attr(comm, key, &value, &flag));
  TRY("free a freed key", MPI_Comm_free_keyval(&key));
  ROW("application number", MPI_Comm_get_attr(WORLD, MPI_APPNUM, &value, &flag), "%d", *value);
  ROW("global clock", MPI_Comm_get_attr(WORLD, MPI_WTIME_IS_GLOBAL, &value, &flag), "%d", *value);
  TRY("call the handler", MPI_Comm_call_errhandler(comm, MPI_ERR_TAG));
  MPI_Info_create(&info);
  TRY("empty key", MPI_Info_set(info, "", "v"));
  TRY("key of 35", MPI_Info_set(info, "12345678901234567890123456789012345", "v"));
  TRY("key of 36", MPI_Info_set(info, "123456789012345678901234567890123456", "v"));
  TRY("empty value", MPI_Info_set(info, "k", ""));
  memset(text, 'v', 256);
  text[256] = 0;
  TRY("value of 256", MPI_Info_set(info, "k", text));
  TRY("delete a missing key", MPI_Info_delete(info, "missing"));
  TRY("key number 1", MPI_Info_get_nthkey(info, 1, text));
  TRY("key number -1", MPI_Info_get_nthkey(info, -1, text));
  TRY("set on the null info", MPI_Info_set(null, "k", "v"));
  TRY("free the null info", MPI_Info_free(&null));
}

static void windows(void) {
  MPI_Win win;
  TRY("window with unit 0", MPI_Win_create(in, 16, 0, MPI_INFO_NULL, WORLD, &win));
  TRY("window of -4 bytes", MPI_Win_create(in, -4, 4, MPI_INFO_NULL, WORLD, &win));
  MPI_Win_create(in, 16, 4, MPI_INFO_NULL, WORLD, &win);
  MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
  TRY("put outside an epoch", MPI_Put(out, 1, INT, 1, 0, 1, INT, win));
  TRY("fence with a wrong assertion", MPI_Win_fence(MPI_MODE_NOCHECK, win));
  TRY("lock of a wrong type", MPI_Win_lock(9, 0, 0, win));
  TRY("lock of rank 2", MPI_Win_lock(MPI_LOCK_SHARED, 2, 0, win));
  TRY("lock of nobody", MPI_Win_lock(MPI_LOCK_SHARED, MPI_PROC_NULL, 0, win));
  TRY("lock with a wrong assertion", MPI_Win_lock(MPI_LOCK_SHARED, 0, MPI_MODE_NOPUT, win));
  TRY("wait without a post", MPI_Win_wait(win));
  MPI_Win_fence(0, win);
  TRY("put to nobody", MPI_Put(out, 1, INT, MPI_PROC_NULL, 0, 1, INT, win));
  TRY("put at -1", MPI_Put(out, 1, INT, 1, -1, 1, INT, win));
  TRY("put past the end", MPI_Put(out, 1, INT, 1, 4, 1, INT, win));
  TRY("accumulate with no operation", MPI_Accumulate(out, 1, INT, 1, 0, 1, INT, MPI_NO_OP, win));
  MPI_Win_fence(0, win);
  TRY("call the window's handler", MPI_Win_call_errhandler(win, MPI_ERR_TAG));
  MPI_Win_free(&win);
  MPI_Info info;
  MPI_Info_create(&info);
  MPI_Info_set(info, "no_locks", "true");
  MPI_Win_create(in, 16, 4, info, WORLD, &win);
  MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
  TRY("lock against the hint", MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win));
  MPI_Win_free(&win);
}

static void names(void) {
  TRY("look up an unknown name", MPI_Lookup_name("edge-table-unknown", MPI_INFO_NULL, text));
}

static int open_file(const char *name, int mode) {
  return MPI_File_open(WORLD, name, mode, MPI_INFO_NULL, &file);
}

static int view(MPI_Offset displacement, MPI_Datatype etype, MPI_Datatype filetype, const char *representation) {
  return MPI_File_set_view(file, displacement, etype, filetype, representation, MPI_INFO_NULL);
}

/* Closes the file, and prints its bytes. */
static void dump(const char *name) {
  MPI_File_close(&file);
  MPI_Barrier(WORLD);
  FILE *stream = fopen(name, "rb");
  text[0] = 0;
  for (int byte, at = 0; (byte = getc(stream)) != EOF; at += 2) sprintf(text + at, "%02x", byte);
  fclose(stream);
  ROW(name, MPI_SUCCESS, "%s", text);
  MPI_Barrier(WORLD);
}

#define POSITION(label, call) ROW(label, (call) ?: MPI_File_get_position(file, &offset), "%lld", offset)
#define SHARED_POSITION(label, call) ROW(label, (call) ?: MPI_File_get_position_shared(file, &offset), "%lld", offset)
#define SIZE(label, call) ROW(label, (call) ?: MPI_File_get_size(file, &offset), "%lld", offset)

static void file_modes(void) {
  TRY("open a missing file", open_file("missing", MPI_MODE_RDONLY));
  TRY("create in a missing folder", open_file("missing/file", MPI_MODE_CREATE | MPI_MODE_RDWR));
  TRY("open without a mode", open_file("modes", MPI_MODE_CREATE));
  TRY("open with two modes", open_file("modes", MPI_MODE_RDWR | MPI_MODE_WRONLY));
  TRY("create to read", open_file("modes", MPI_MODE_CREATE | MPI_MODE_RDONLY));
  TRY("open in sequence both ways", open_file("modes", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_SEQUENTIAL));
  TRY("delete a missing file", MPI_File_delete("missing", MPI_INFO_NULL));
  open_file("modes", MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_EXCL);
  TRY("read what is open to write", MPI_File_read_at(file, 0, in, 1, INT, &status));
  TRY("write of -1", MPI_File_write(file, out, -1, INT, &status));
  TRY("write of the null type", MPI_File_write(file, out, 1, MPI_DATATYPE_NULL, &status));
  TRY("seek from nowhere", MPI_File_seek(file, 0, 7));
  TRY("call the file's handler", MPI_File_call_errhandler(file, MPI_ERR_IO));
  SIZE("grow", MPI_File_set_size(file, 10));
  SIZE("preallocate less", MPI_File_preallocate(file, 4));
  SIZE("cut", MPI_File_set_size(file, 6));
  dump("modes");
  TRY("size of a closed file", MPI_File_get_size(file, &offset));
  TRY("close twice", MPI_File_close(&file));
  TRY("create what exists", open_file("modes", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_EXCL));
  POSITION("append", open_file("modes", MPI_MODE_RDWR | MPI_MODE_APPEND));
  SHARED_POSITION("append together", MPI_SUCCESS);
  MPI_File_close(&file);
  open_file("modes", MPI_MODE_RDONLY | MPI_MODE_DELETE_ON_CLOSE);
  TRY("write what is open to read", MPI_File_write_at(file, 0, out, 1, INT, &status));
  TRY("sync what is open to read", MPI_File_sync(file));
  ROW("read across the end", MPI_File_read(file, in, 2, INT, &status), "%d %d", count(BYTE), count(INT));
  ROW("read past the end", MPI_File_read_at(file, 99, in, 2, INT, &status), "%d", count(INT));
  MPI_File_close(&file);
  TRY("deleted on close", open_file("modes", MPI_MODE_RDONLY));
}

static void file_views(void) {
  MPI_Datatype old, memory;
  MPI_Aint extent;
  open_file("columns", MPI_MODE_CREATE | MPI_MODE_RDWR);
  TRY("unknown representation", view(0, INT, INT, "unknown"));
  MPI_Type_vector(2, 1, 3, SHORT, &old);
  MPI_Type_create_resized(old, 0, 12, &type);
  view(3 + 2 * rank, SHORT, committed(), "native");
  POSITION("write through a view", MPI_File_write_all(file, out + 4 * rank, 5, SHORT, &status));
  ROW("byte offset", MPI_File_get_byte_offset(file, 3, &offset), "%lld", offset);
  POSITION("seek back", MPI_File_seek(file, -2, MPI_SEEK_CUR));
  ROW("type extent", MPI_File_get_type_extent(file, type, &extent), "%ld", extent / 2);
  dump("columns");

  open_file("records", MPI_MODE_CREATE | MPI_MODE_RDWR);
  MPI_Type_create_struct(2, INTS(1, 3), (MPI_Aint[]){2, 9}, (MPI_Datatype[]){INT, BYTE}, &type);
  view(40 * rank, BYTE, committed(), "native");
  MPI_Type_vector(4, 1, 2, INT, &type);
  memory = committed();
  MPI_File_write_at_all_begin(file, 1, out, 1, memory);
  ROW("split write", MPI_File_write_at_all_end(file, out, &status), "%d", count(memory));
  dump("records");

  open_file("portable", MPI_MODE_CREATE | MPI_MODE_RDWR);
  MPI_Type_vector(2, 1, 2, INT, &type);
  view(4 * rank, INT, committed(), "external32");
  MPI_File_write_at(file, 0, out + 2 * rank, 2, INT, &status);
  view(16, DOUBLE, DOUBLE, "external32");
  MPI_File_write_at(file, rank, (double[]){rank + 0.1}, 1, DOUBLE, &status);
  view(32, SHORT, SHORT, "external32");
  MPI_File_write_at(file, rank, (int16_t[]){rank + 258}, 1, SHORT, &status);
  dump("portable");

  open_file("ordered", MPI_MODE_CREATE | MPI_MODE_RDWR);
  view(2, INT, INT, "native");
  MPI_File_write_ordered(file, out + 4 * rank, 2 - rank, INT, &status);
  MPI_Barrier(WORLD);
  if (rank == 1) MPI_File_write_shared(file, out + 8, 1, INT, &status);
  MPI_Barrier(WORLD);
  SHARED_POSITION("shared pointer", MPI_SUCCESS);
  POSITION("own pointer", MPI_SUCCESS);
  MPI_Barrier(WORLD);
  SHARED_POSITION("seek together", MPI_File_seek_shared(file, 1, MPI_SEEK_SET));
  MPI_Barrier(WORLD);
  ROW("read in order", MPI_File_read_ordered(file, in, 1, INT, &status), "%d", in[0]);
  POSITION("seek to the end", MPI_File_seek(file, 0, MPI_SEEK_END));
  dump("ordered");
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(SELF, MPI_ERRORS_RETURN);
  messages();
  requests();
  datatypes();
  collectives();
  groups();
  topologies();
  attributes();
  windows();
  names();
  file_modes();
  file_views();
  return MPI_Finalize();
}
