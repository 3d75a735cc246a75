// Drives the shared design with random inputs, and dumps its ports and registers.
module bench;
  reg clk = 0;
  reg a = 0, b = 0, r = 0, add = 0, count = 0, clear = 0;
  reg [7:0] x = 0, y = 0;
  mixer dut(.clk(clk), .a(a), .b(b), .r(r), .add(add), .count(count), .clear(clear), .x(x), .y(y));

  initial begin
    $dumpfile("icarus.vcd");
    $dumpvars(0, dut);
    repeat (`TICKS) begin
      {a, b, r, add, count, clear, x, y} = $random;
      #5 clk = 1;
      #5 clk = 0;
    end
  end
endmodule
