-- interp/examples/matrix_product.rue in Lua, whose floats are all f64. The argument is SIZE.
local SIZE = tonumber(arg[1])

local function fractions(denominator)
  local matrix = {}
  for i = 1, SIZE do
    local row = {}
    for j = 1, SIZE do row[j] = (i - 1 + 2 * (j - 1)) % 10 / denominator end
    matrix[i] = row
  end
  return matrix
end

local function product(a, b)
  local c = {}
  for i = 1, SIZE do
    local left, row = a[i], {}
    for j = 1, SIZE do
      local sum = 0.0
      for k = 1, SIZE do sum = sum + left[k] * b[k][j] end
      row[j] = sum
    end
    c[i] = row
  end
  return c
end

local c, trace = product(fractions(3.0), fractions(7.0)), 0.0
for i = 1, SIZE do trace = trace + c[i][i] end
print(trace)
