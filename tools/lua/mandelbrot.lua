-- interp/examples/mandelbrot.rue in Lua. The argument is SIZE.
local SIZE = tonumber(arg[1])

local function stays_near(cr, ci)
  local zr, zi = 0.0, 0.0
  for _ = 1, 100 do
    local zr2, zi2 = zr * zr, zi * zi
    if zr2 + zi2 > 4.0 then return false end
    zi = 2.0 * zr * zi + ci
    zr = zr2 - zi2 + cr
  end
  return true
end

local spacing, count = 2.5 / SIZE, 0
for row = 0, SIZE - 1 do
  local ci = row * spacing - 1.25
  for column = 0, SIZE - 1 do
    if stays_near(column * spacing - 2.0, ci) then count = count + 1 end
  end
end
print(count)
print(count * spacing * spacing)
