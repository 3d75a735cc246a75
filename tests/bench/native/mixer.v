// ABRO, a 16-bit accumulator and an 8-bit counter, as in mixer.c. The outputs are those of the
// next state. With LANES, a large design is folded into them.
module mixer #(parameter LANES = 0) (
    input clk, a, b, r, add, count, clear, input [7:0] x, y,
    output o, has_a, has_b, wraps, is_odd, is_zero, output [15:0] sum, output [7:0] total);
  reg had_a = 0, had_b = 0;
  reg [15:0] last_sum = 0;
  reg [7:0] last_total = 0;
  wire [15:0] noise;

  assign has_a = !r && (had_a || a), has_b = !r && (had_b || b);
  assign o = has_a && has_b && !(had_a && had_b);
  assign sum = clear && r ? 0 : last_sum + (add ? x : 0) + y + noise;
  assign total = last_total + count, wraps = count && last_total == 255;
  assign is_odd = sum[0], is_zero = total == 0;
  always @(posedge clk) {had_a, had_b, last_sum, last_total} <= {has_a, has_b, sum, total};

  for (genvar n = 0; n <= LANES; n = n + 1) begin : lane
    reg [31:0] state = 0;
    if (n > 0) begin : mix
      always @(posedge clk)
        state <= (state ^ state >> 7) * (2 * n + 1) + (lane[n - 1].state ^ last_sum);
    end
  end
  assign noise = lane[LANES].state[23:8];
endmodule
