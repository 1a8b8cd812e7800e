-- interp/examples/nbody.rue in Lua. The argument is SIZE.
local SIZE = tonumber(arg[1])
local sqrt = math.sqrt
local SOLAR_MASS, DAYS_PER_YEAR = 4 * math.pi * math.pi, 365.24

local function body(x, y, z, vx, vy, vz, mass)
  return { x = x, y = y, z = z, vx = vx * DAYS_PER_YEAR, vy = vy * DAYS_PER_YEAR, vz = vz * DAYS_PER_YEAR,
           mass = mass * SOLAR_MASS }
end

local function energy(bodies)
  local total = 0.0
  for i, a in ipairs(bodies) do
    total = total + 0.5 * a.mass * (a.vx * a.vx + a.vy * a.vy + a.vz * a.vz)
    for j = i + 1, #bodies do
      local b = bodies[j]
      local dx, dy, dz = a.x - b.x, a.y - b.y, a.z - b.z
      total = total - a.mass * b.mass / sqrt(dx * dx + dy * dy + dz * dz)
    end
  end
  return total
end

local function advance(bodies, count, dt)
  for i = 1, count do
    local a = bodies[i]
    local x, y, z, mass, vx, vy, vz = a.x, a.y, a.z, a.mass, a.vx, a.vy, a.vz
    for j = i + 1, count do
      local b = bodies[j]
      local dx, dy, dz = x - b.x, y - b.y, z - b.z
      local square = dx * dx + dy * dy + dz * dz
      local scale = dt / (square * sqrt(square))
      local toward = b.mass * scale
      vx, vy, vz = vx - dx * toward, vy - dy * toward, vz - dz * toward
      local back = mass * scale
      b.vx = b.vx + dx * back
      b.vy = b.vy + dy * back
      b.vz = b.vz + dz * back
    end
    a.vx, a.vy, a.vz = vx, vy, vz
    a.x = x + dt * vx
    a.y = y + dt * vy
    a.z = z + dt * vz
  end
end

local bodies = {
  body(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0),
  body(4.84143144246472082945, -1.16032004402742839362, -1.03622044471123109494e-1,
       1.66007664274403694959e-3, 7.69901118419740425025e-3, -6.90460016972063023554e-5, 9.54791938424326609124e-4),
  body(8.34336671824457987790, 4.12479856412430479374, -4.03523417114321381099e-1,
       -2.76742510726862411081e-3, 4.99852801234917238946e-3, 2.30417297573763929463e-5, 2.85885980666130812119e-4),
  body(1.28943695621391310164e1, -1.51111514016986312525e1, -2.23307578892655734030e-1,
       2.96460137564761618037e-3, 2.37847173959480950187e-3, -2.96589568540237556131e-5, 4.36624404335156298062e-5),
  body(1.53796971148509165498e1, -2.59193146099879641146e1, 1.79258772950371181757e-1,
       2.68067772490389322511e-3, 1.62824170038242295431e-3, -9.51592254519715870971e-5, 5.15138902046611451304e-5),
}
local sun = bodies[1]
for _, b in ipairs(bodies) do
  sun.vx = sun.vx - b.vx * b.mass / SOLAR_MASS
  sun.vy = sun.vy - b.vy * b.mass / SOLAR_MASS
  sun.vz = sun.vz - b.vz * b.mass / SOLAR_MASS
end
print(string.format("%.9f", energy(bodies)))
for _ = 1, SIZE do advance(bodies, #bodies, 0.01) end
print(string.format("%.9f", energy(bodies)))
