-- interp/examples/recursion.rue in Lua. The argument is SIZE.
local function fibonacci(n)
  if n < 2 then return n end
  return fibonacci(n - 1) + fibonacci(n - 2)
end

print(fibonacci(tonumber(arg[1])))
