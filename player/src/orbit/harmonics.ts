/** GLSL for what harmonics add to a colour along a unit ray: the twin of `inkwalk.splats.harmonics`. */
export const SHEEN = /* glsl */ `
  vec3 sheen(sampler2DArray harmonics, int count, int splat, vec3 ray) {
    float x = ray.x, y = ray.y, z = ray.z, xx = x * x, yy = y * y, zz = z * z;
    float basis[15] = float[](
      -0.4886025 * y,
      0.4886025 * z,
      -0.4886025 * x,
      1.0925484 * x * y,
      -1.0925484 * y * z,
      0.3153916 * (2.0 * zz - xx - yy),
      -1.0925484 * x * z,
      0.5462742 * (xx - yy),
      -0.5900436 * y * (3.0 * xx - yy),
      2.8906114 * x * y * z,
      -0.4570458 * y * (4.0 * zz - xx - yy),
      0.3731763 * z * (2.0 * zz - 3.0 * (xx + yy)),
      -0.4570458 * x * (4.0 * zz - xx - yy),
      1.4453057 * z * (xx - yy),
      -0.5900436 * x * (xx - 3.0 * yy));
    vec3 sum = vec3(0.0);
    for (int k = 0; k < count; k++) sum += basis[k] * texelOf(harmonics, splat, k).rgb;
    return sum;
  }
`;
