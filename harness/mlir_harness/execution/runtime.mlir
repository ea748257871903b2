// The support code that is compiled with every batch. It reads calls from standard input and
// writes their results to standard output; frames.py is the other end of that exchange.
// Addresses are held as i64, which every release spells alike. Only $$ptr varies.

llvm.func @read(i32, i64, i64) -> i64
llvm.func @write(i32, i64, i64) -> i64
llvm.func @calloc(i64, i64) -> i64
llvm.func @realloc(i64, i64) -> i64
llvm.func @memset(i64, i32, i64) -> i64
llvm.func @memmove(i64, i64, i64) -> i64
llvm.func @memcmp(i64, i64, i64) -> i32
llvm.func @abort()

llvm.mlir.global internal @harness_poison(0 : i32) : i32
llvm.mlir.global internal @harness_newest_block(0 : i64) : i64

llvm.func internal @harness_word(%base: i64, %index: i64) -> i64 {
  %eight = arith.constant 8 : i64
  %offset = arith.muli %index, %eight : i64
  %address = arith.addi %base, %offset : i64
  %pointer = llvm.inttoptr %address : i64 to !llvm.ptr
  %word = llvm.load %pointer : !llvm.ptr -> i64
  llvm.return %word : i64
}

llvm.func internal @harness_set_word(%base: i64, %index: i64, %word: i64) {
  %eight = arith.constant 8 : i64
  %offset = arith.muli %index, %eight : i64
  %address = arith.addi %base, %offset : i64
  %pointer = llvm.inttoptr %address : i64 to !llvm.ptr
  llvm.store %word, %pointer : i64, !llvm.ptr
  llvm.return
}

llvm.func internal @harness_fill_with_poison(%address: i64, %size: i64) {
  %poison_slot = llvm.mlir.addressof @harness_poison : !llvm.ptr
  %poison = llvm.load %poison_slot : !llvm.ptr -> i32
  %unused = llvm.call @memset(%address, %poison, %size) : (i64, i32, i64) -> i64
  llvm.return
}

// A block is: the previous block, the size, a guard, the data, a guard. The header and the first
// guard take 1024 bytes, and the data is 64-byte aligned within that.
llvm.func internal @harness_allocate(%size: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %margins = arith.constant 2048 : i64
  %total = arith.addi %size, %margins : i64
  %block = llvm.call @calloc(%one, %total) : (i64, i64) -> i64
  llvm.call @harness_fill_with_poison(%block, %total) : (i64, i64) -> ()
  %newest_slot = llvm.mlir.addressof @harness_newest_block : !llvm.ptr
  %previous = llvm.load %newest_slot : !llvm.ptr -> i64
  llvm.call @harness_set_word(%block, %zero, %previous) : (i64, i64, i64) -> ()
  llvm.call @harness_set_word(%block, %one, %size) : (i64, i64, i64) -> ()
  llvm.store %block, %newest_slot : i64, !llvm.ptr
  %data = llvm.call @harness_data_of(%block) : (i64) -> i64
  llvm.return %data : i64
}

llvm.func internal @harness_data_of(%block: i64) -> i64 {
  %margin = arith.constant 1024 : i64
  %alignment_mask = arith.constant -64 : i64
  %unaligned = arith.addi %block, %margin : i64
  %data = arith.andi %unaligned, %alignment_mask : i64
  llvm.return %data : i64
}

llvm.func internal @malloc(%size: i64) -> $ptr attributes {passthrough = ["nobuiltin"]} {
  %data = llvm.call @harness_allocate(%size) : (i64) -> i64
  %pointer = llvm.inttoptr %data : i64 to $ptr
  llvm.return %pointer : $ptr
}

// Freed memory is poisoned and kept until the call ends, so that a later use shows.
llvm.func internal @free(%pointer: $ptr) attributes {passthrough = ["nobuiltin"]} {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %freed = llvm.ptrtoint %pointer : $ptr to i64
  %newest_slot = llvm.mlir.addressof @harness_newest_block : !llvm.ptr
  %newest = llvm.load %newest_slot : !llvm.ptr -> i64
  llvm.br ^next(%newest : i64)
^next(%block: i64):
  %exhausted = arith.cmpi eq, %block, %zero : i64
  llvm.cond_br %exhausted, ^done, ^compare
^compare:
  %data = llvm.call @harness_data_of(%block) : (i64) -> i64
  %previous = llvm.call @harness_word(%block, %zero) : (i64, i64) -> i64
  %found = arith.cmpi eq, %data, %freed : i64
  llvm.cond_br %found, ^poison, ^next(%previous : i64)
^poison:
  %size = llvm.call @harness_word(%block, %one) : (i64, i64) -> i64
  llvm.call @harness_fill_with_poison(%data, %size) : (i64, i64) -> ()
  llvm.br ^done
^done:
  llvm.return
}

// Releases every block of the call. The result is not zero if a guard differs from %clean.
llvm.func internal @harness_release_all(%clean: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %guard = arith.constant 896 : i64
  %newest_slot = llvm.mlir.addressof @harness_newest_block : !llvm.ptr
  %newest = llvm.load %newest_slot : !llvm.ptr -> i64
  llvm.store %zero, %newest_slot : i64, !llvm.ptr
  llvm.br ^next(%newest, %zero : i64, i64)
^next(%block: i64, %damage: i64):
  %exhausted = arith.cmpi eq, %block, %zero : i64
  llvm.cond_br %exhausted, ^done, ^release
^release:
  %previous = llvm.call @harness_word(%block, %zero) : (i64, i64) -> i64
  %size = llvm.call @harness_word(%block, %one) : (i64, i64) -> i64
  %data = llvm.call @harness_data_of(%block) : (i64) -> i64
  %before = arith.subi %data, %guard : i64
  %after = arith.addi %data, %size : i64
  %below = llvm.call @memcmp(%before, %clean, %guard) : (i64, i64, i64) -> i32
  %above = llvm.call @memcmp(%after, %clean, %guard) : (i64, i64, i64) -> i32
  %either = arith.ori %below, %above : i32
  %wide = arith.extui %either : i32 to i64
  %total = arith.ori %damage, %wide : i64
  // The C library's free is hidden by ours.
  %unused = llvm.call @realloc(%block, %zero) : (i64, i64) -> i64
  llvm.br ^next(%previous, %total : i64, i64)
^done:
  llvm.return %damage : i64
}

// The address of a memref's element number %flat, counted in row-major order.
llvm.func internal @harness_element(%descriptor: i64, %rank: i64, %width: i64, %flat: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %data = llvm.call @harness_word(%descriptor, %one) : (i64, i64) -> i64
  %origin = llvm.call @harness_word(%descriptor, %two) : (i64, i64) -> i64
  llvm.br ^next(%rank, %flat, %origin : i64, i64, i64)
^next(%left: i64, %rest: i64, %offset: i64):
  %exhausted = arith.cmpi eq, %left, %zero : i64
  llvm.cond_br %exhausted, ^done, ^dimension
^dimension:
  %size_at = arith.addi %left, %two : i64
  %stride_at = arith.addi %size_at, %rank : i64
  %size = llvm.call @harness_word(%descriptor, %size_at) : (i64, i64) -> i64
  %stride = llvm.call @harness_word(%descriptor, %stride_at) : (i64, i64) -> i64
  %index = arith.remui %rest, %size : i64
  %outer = arith.divui %rest, %size : i64
  %step = arith.muli %index, %stride : i64
  %moved = arith.addi %offset, %step : i64
  %fewer = arith.subi %left, %one : i64
  llvm.br ^next(%fewer, %outer, %moved : i64, i64, i64)
^done:
  %bytes = arith.muli %offset, %width : i64
  %address = arith.addi %data, %bytes : i64
  llvm.return %address : i64
}

llvm.func internal @harness_count(%descriptor: i64, %rank: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  llvm.br ^next(%rank, %one : i64, i64)
^next(%left: i64, %count: i64):
  %exhausted = arith.cmpi eq, %left, %zero : i64
  llvm.cond_br %exhausted, ^done, ^dimension
^dimension:
  %size_at = arith.addi %left, %two : i64
  %stated = llvm.call @harness_word(%descriptor, %size_at) : (i64, i64) -> i64
  %size = arith.maxsi %stated, %zero : i64
  %product = arith.muli %count, %size : i64
  %fewer = arith.subi %left, %one : i64
  llvm.br ^next(%fewer, %product : i64, i64)
^done:
  llvm.return %count : i64
}

// How many elements in a row are contiguous in both memrefs, counted from the last dimension.
llvm.func internal @harness_run(%source: i64, %target: i64, %rank: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  llvm.br ^next(%rank, %one : i64, i64)
^next(%left: i64, %run: i64):
  %exhausted = arith.cmpi eq, %left, %zero : i64
  llvm.cond_br %exhausted, ^done, ^dimension
^dimension:
  %size_at = arith.addi %left, %two : i64
  %stride_at = arith.addi %size_at, %rank : i64
  %size = llvm.call @harness_word(%source, %size_at) : (i64, i64) -> i64
  %source_stride = llvm.call @harness_word(%source, %stride_at) : (i64, i64) -> i64
  %target_stride = llvm.call @harness_word(%target, %stride_at) : (i64, i64) -> i64
  %source_dense = arith.cmpi eq, %source_stride, %run : i64
  %target_dense = arith.cmpi eq, %target_stride, %run : i64
  %dense = arith.andi %source_dense, %target_dense : i1
  %longer = arith.muli %run, %size : i64
  %fewer = arith.subi %left, %one : i64
  llvm.cond_br %dense, ^next(%fewer, %longer : i64, i64), ^done
^done:
  llvm.return %run : i64
}

// Copies between two memrefs of one shape.
llvm.func internal @harness_copy(%source: i64, %target: i64, %rank: i64, %width: i64) {
  %zero = arith.constant 0 : i64
  %count = llvm.call @harness_count(%source, %rank) : (i64, i64) -> i64
  %run = llvm.call @harness_run(%source, %target, %rank) : (i64, i64, i64) -> i64
  %run_bytes = arith.muli %run, %width : i64
  llvm.br ^next(%zero : i64)
^next(%flat: i64):
  %more = arith.cmpi slt, %flat, %count : i64
  llvm.cond_br %more, ^copy, ^done
^copy:
  %from = llvm.call @harness_element(%source, %rank, %width, %flat) : (i64, i64, i64, i64) -> i64
  %to = llvm.call @harness_element(%target, %rank, %width, %flat) : (i64, i64, i64, i64) -> i64
  %unused = llvm.call @memmove(%to, %from, %run_bytes) : (i64, i64, i64) -> i64
  %following = arith.addi %flat, %run : i64
  llvm.br ^next(%following : i64)
^done:
  llvm.return
}

// A strided memref.copy calls this; not every toolchain ships the library that has it.
llvm.func internal @memrefCopy(%width: i64, %source: $unranked, %target: $unranked) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %source_pair = llvm.ptrtoint %source : $unranked to i64
  %target_pair = llvm.ptrtoint %target : $unranked to i64
  %rank = llvm.call @harness_word(%source_pair, %zero) : (i64, i64) -> i64
  %from = llvm.call @harness_word(%source_pair, %one) : (i64, i64) -> i64
  %to = llvm.call @harness_word(%target_pair, %one) : (i64, i64) -> i64
  llvm.call @harness_copy(%from, %to, %rank, %width) : (i64, i64, i64, i64) -> ()
  llvm.return
}

// Code generation calls this on a CPU without bf16 instructions. It rounds to nearest even, and
// the caller takes the bits from the low half of a float register.
llvm.func @__truncsfbf2(%x: f32) -> f32 {
  %one = arith.constant 1 : i32
  %sixteen = arith.constant 16 : i32
  %almost_half = arith.constant 32767 : i32
  %quiet_nan = arith.constant 32704 : i32
  %bits = arith.bitcast %x : f32 to i32
  %kept = arith.shrui %bits, %sixteen : i32
  %odd = arith.andi %kept, %one : i32
  %bias = arith.addi %almost_half, %odd : i32
  %biased = arith.addi %bits, %bias : i32
  %rounded = arith.shrui %biased, %sixteen : i32
  %is_nan = arith.cmpf uno, %x, %x : f32
  %chosen = arith.select %is_nan, %quiet_nan, %rounded : i32
  %result = arith.bitcast %chosen : i32 to f32
  llvm.return %result : f32
}

// Rounding to odd on the way to f32 keeps the second rounding from being a double one.
llvm.func @__truncdfbf2(%x: f64) -> f32 {
  %near = arith.truncf %x : f64 to f32
  %back = arith.extf %near : f32 to f64
  %back_magnitude = math.absf %back : f64
  %magnitude = math.absf %x : f64
  %overshot = arith.cmpf ogt, %back_magnitude, %magnitude : f64
  %inexact = arith.cmpf one, %back, %x : f64
  %excess = arith.extui %overshot : i1 to i32
  %sticky = arith.extui %inexact : i1 to i32
  %bits = arith.bitcast %near : f32 to i32
  %toward_zero = arith.subi %bits, %excess : i32
  %odd = arith.ori %toward_zero, %sticky : i32
  %single = arith.bitcast %odd : i32 to f32
  %result = llvm.call @__truncsfbf2(%single) : (f32) -> f32
  llvm.return %result : f32
}

// Writes a memref's elements in row-major order, after their size in bytes. A memref that is
// larger than any real result is sent as empty, and is judged by its shape.
llvm.func internal @harness_send(%descriptor: i64, %rank: i64, %width: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %eight = arith.constant 8 : i64
  %stdout = arith.constant 1 : i32
  %limit = arith.constant $most_elements : i64
  %stated = llvm.call @harness_count(%descriptor, %rank) : (i64, i64) -> i64
  %plausible = arith.cmpi ule, %stated, %limit : i64
  %count = arith.select %plausible, %stated, %zero : i64
  %size = arith.muli %count, %width : i64
  %sent = arith.addi %size, %eight : i64
  %message = llvm.call @calloc(%one, %sent) : (i64, i64) -> i64
  llvm.call @harness_set_word(%message, %zero, %size) : (i64, i64, i64) -> ()
  llvm.cond_br %plausible, ^describe, ^write
^describe:
  %room = arith.constant 128 : i64
  %packed_slot = llvm.alloca %room x i64 : (i64) -> !llvm.ptr
  %packed = llvm.ptrtoint %packed_slot : !llvm.ptr to i64
  %data = arith.addi %message, %eight : i64
  llvm.call @harness_set_word(%packed, %one, %data) : (i64, i64, i64) -> ()
  llvm.call @harness_set_word(%packed, %two, %zero) : (i64, i64, i64) -> ()
  llvm.br ^next(%rank, %one : i64, i64)
^next(%left: i64, %stride: i64):
  %exhausted = arith.cmpi eq, %left, %zero : i64
  llvm.cond_br %exhausted, ^copy, ^dimension
^dimension:
  %size_at = arith.addi %left, %two : i64
  %stride_at = arith.addi %size_at, %rank : i64
  %extent = llvm.call @harness_word(%descriptor, %size_at) : (i64, i64) -> i64
  llvm.call @harness_set_word(%packed, %size_at, %extent) : (i64, i64, i64) -> ()
  llvm.call @harness_set_word(%packed, %stride_at, %stride) : (i64, i64, i64) -> ()
  %wider = arith.muli %stride, %extent : i64
  %fewer = arith.subi %left, %one : i64
  llvm.br ^next(%fewer, %wider : i64, i64)
^copy:
  llvm.call @harness_copy(%descriptor, %packed, %rank, %width) : (i64, i64, i64, i64) -> ()
  llvm.br ^write
^write:
  %written = llvm.call @write(%stdout, %message, %sent) : (i32, i64, i64) -> i64
  %unused = llvm.call @realloc(%message, %zero) : (i64, i64) -> i64
  llvm.return
}

// Serves calls until standard input ends. %table holds a thunk and a function for each program.
llvm.func internal @harness_serve(%table: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %three = arith.constant 3 : i64
  %four = arith.constant 4 : i64
  %five = arith.constant 5 : i64
  %eight = arith.constant 8 : i64
  %entry_bytes = arith.constant 32 : i64
  %header_bytes = arith.constant 48 : i64
  %guard = arith.constant 896 : i64
  %stdin = arith.constant 0 : i32
  %stdout = arith.constant 1 : i32
  %room = arith.constant 128 : i64
  %scratch_slot = llvm.alloca %room x i64 : (i64) -> !llvm.ptr
  %scratch = llvm.ptrtoint %scratch_slot : !llvm.ptr to i64
  // One word tells the other end that compilation is over.
  llvm.call @harness_set_word(%scratch, %zero, %zero) : (i64, i64, i64) -> ()
  %greeted = llvm.call @write(%stdout, %scratch, %eight) : (i32, i64, i64) -> i64
  llvm.br ^next_call
^next_call:
  %got = llvm.call @read(%stdin, %scratch, %eight) : (i32, i64, i64) -> i64
  %more = arith.cmpi eq, %got, %eight : i64
  llvm.cond_br %more, ^read_frame, ^done
^read_frame:
  %frame_bytes = llvm.call @harness_word(%scratch, %zero) : (i64, i64) -> i64
  %frame = llvm.call @calloc(%one, %frame_bytes) : (i64, i64) -> i64
  %read = llvm.call @read(%stdin, %frame, %frame_bytes) : (i32, i64, i64) -> i64
  %program = llvm.call @harness_word(%frame, %zero) : (i64, i64) -> i64
  %wide_poison = llvm.call @harness_word(%frame, %one) : (i64, i64) -> i64
  %inputs = llvm.call @harness_word(%frame, %two) : (i64, i64) -> i64
  %memrefs = llvm.call @harness_word(%frame, %three) : (i64, i64) -> i64
  %entries = arith.addi %frame, %header_bytes : i64
  %poison = arith.trunci %wide_poison : i64 to i32
  %poison_slot = llvm.mlir.addressof @harness_poison : !llvm.ptr
  llvm.store %poison, %poison_slot : i32, !llvm.ptr
  llvm.br ^next_input(%zero : i64)
^next_input(%input: i64):
  %more_inputs = arith.cmpi slt, %input, %inputs : i64
  llvm.cond_br %more_inputs, ^read_input, ^call
^read_input:
  %input_offset = arith.muli %input, %entry_bytes : i64
  %input_entry = arith.addi %entries, %input_offset : i64
  %input_slot = llvm.call @harness_word(%input_entry, %zero) : (i64, i64) -> i64
  %input_bytes = llvm.call @harness_word(%input_entry, %three) : (i64, i64) -> i64
  %input_descriptor = arith.addi %frame, %input_slot : i64
  %buffer = llvm.call @harness_allocate(%input_bytes) : (i64) -> i64
  %filled = llvm.call @read(%stdin, %buffer, %input_bytes) : (i32, i64, i64) -> i64
  llvm.call @harness_set_word(%input_descriptor, %zero, %buffer) : (i64, i64, i64) -> ()
  llvm.call @harness_set_word(%input_descriptor, %one, %buffer) : (i64, i64, i64) -> ()
  %following_input = arith.addi %input, %one : i64
  llvm.br ^next_input(%following_input : i64)
^call:
  %thunk_at = arith.muli %program, %two : i64
  %function_at = arith.addi %thunk_at, %one : i64
  %thunk = llvm.call @harness_word(%table, %thunk_at) : (i64, i64) -> i64
  %function = llvm.call @harness_word(%table, %function_at) : (i64, i64) -> i64
  %slots_offset = llvm.call @harness_word(%frame, %four) : (i64, i64) -> i64
  %slots = arith.addi %frame, %slots_offset : i64
  $call_thunk
  llvm.br ^next_memref(%zero : i64)
^next_memref(%memref: i64):
  %more_memrefs = arith.cmpi slt, %memref, %memrefs : i64
  llvm.cond_br %more_memrefs, ^send_memref, ^send_frame
^send_memref:
  %offset = arith.muli %memref, %entry_bytes : i64
  %entry = arith.addi %entries, %offset : i64
  %slot = llvm.call @harness_word(%entry, %zero) : (i64, i64) -> i64
  %rank = llvm.call @harness_word(%entry, %one) : (i64, i64) -> i64
  %width = llvm.call @harness_word(%entry, %two) : (i64, i64) -> i64
  %descriptor = arith.addi %frame, %slot : i64
  llvm.call @harness_send(%descriptor, %rank, %width) : (i64, i64, i64) -> ()
  %following_memref = arith.addi %memref, %one : i64
  llvm.br ^next_memref(%following_memref : i64)
^send_frame:
  llvm.call @harness_fill_with_poison(%scratch, %guard) : (i64, i64) -> ()
  %damage = llvm.call @harness_release_all(%scratch) : (i64) -> i64
  llvm.call @harness_set_word(%frame, %five, %damage) : (i64, i64, i64) -> ()
  %written = llvm.call @write(%stdout, %frame, %frame_bytes) : (i32, i64, i64) -> i64
  %unused = llvm.call @realloc(%frame, %zero) : (i64, i64) -> i64
  llvm.br ^next_call
^done:
  llvm.return
}
