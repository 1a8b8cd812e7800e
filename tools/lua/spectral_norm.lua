-- interp/examples/spectral_norm.rue in Lua. The argument is SIZE.
local SIZE = tonumber(arg[1])

local function entry(i, j)
  local diagonal = i + j
  return 1.0 / (diagonal * (diagonal + 1) // 2 + i + 1)
end

local function product(transposed, vector)
  local result = {}
  for i = 0, SIZE - 1 do
    local sum = 0.0
    if transposed then
      for j = 0, SIZE - 1 do sum = sum + vector[j + 1] * entry(j, i) end
    else
      for j = 0, SIZE - 1 do sum = sum + vector[j + 1] * entry(i, j) end
    end
    result[i + 1] = sum
  end
  return result
end

local function dot(a, b)
  local sum = 0.0
  for i = 1, #a do sum = sum + a[i] * b[i] end
  return sum
end

local last, next = nil, {}
for i = 1, SIZE do next[i] = 1.0 end
for _ = 1, 20 do
  last = next
  next = product(true, product(false, last))
end
print(string.format("%.9f", math.sqrt(dot(next, last) / dot(last, last))))
